"""The stated limits. docs/limits.md says what happens past each."""

MIB = 1024 * 1024

AUDIT_BYTES = 8 * MIB
AUDIT_FILES = 2_000
TERM_CHARACTERS = 500
QUOTE_CHARACTERS = 5_000
DOCUMENT_BYTES = 64 * MIB
ARCHIVE_BYTES = 2048 * MIB
ARCHIVE_MEMBERS = 200_000
HITS = 50
# Long enough to sit out GitHub's one-minute search window.
TIMEOUT_SECONDS = 90.0
REDIRECTS = 10
HTML_DEPTH = 2_000
# trafilatura's parser silently drops what lies deeper than 256.
MAIN_CONTENT_DEPTH = 250
PDF_PAGES = 5_000
# Of processor time and of memory, for one PDF.
PDF_SECONDS = 60
PDF_MEMORY_BYTES = 768 * MIB
# What one archive or compressed file inside a corpus may unpack to. A .tar.gz is two levels.
UNPACKED_BYTES = 64 * MIB
UNPACKED_MEMBERS = 20_000
UNPACKED_DEPTH = 3
# Once a run has so many bytes to examine, or has examined for so long, up to so many other processes take part.
SHARED_BYTES = 16 * MIB
SHARED_SECONDS = 0.5
WORKERS = 3
BATCH_BYTES = MIB
SITE_PAGES = 5_000
SITE_LISTINGS = 1_000
SITE_ADDRESSES = 200_000
# Pages that a site's listings leave out, which are read without `crawl`.
UNLISTED_PAGES = 100
PAGE_FRAMES = 20
# For one rendered page: its own requests, and the tabs and sections that are opened.
RENDER_REQUESTS = 500
RENDER_CLICKS = 100
# A syntax tree takes about fifty times its source in memory.
PARSED_BYTES = 4 * MIB
TIMELINE_RELEASES = 250
EXPERIMENT_SECONDS = 600
# Every pair of vendors has a page.
COMPARED_VENDORS = 200
CHANGES_LISTED = 50
ARTICLE_BYTES = 16 * MIB
QUOTATIONS = 2_000
