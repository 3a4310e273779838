"""A record arranged for reading: the matrix, then vendors, answers and rows. Every format starts from this."""

from vendorprobe.reports.view.answers import Cell, PartView
from vendorprobe.reports.view.rows import RowView
from vendorprobe.reports.view.run import RunView, VendorView

__all__ = ["Cell", "PartView", "RowView", "RunView", "VendorView"]
