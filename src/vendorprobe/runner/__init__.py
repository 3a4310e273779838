"""Joins the stages: audit, corpora, probes and controls, judge, record, reports."""
