"""What shows that an instrument works before its miss is believed: one module per kind of control."""
