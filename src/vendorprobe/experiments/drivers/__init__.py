"""One driver per engine. They hold everything that is particular to a vendor."""
