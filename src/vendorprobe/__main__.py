"""`python -m vendorprobe`."""

from vendorprobe.cli import main

main()
