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
