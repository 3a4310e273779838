"""The probe that installs an engine and runs it in a sandbox. What runs in there is `vendorprobe.experiments`."""
