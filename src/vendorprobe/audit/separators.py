"""What parts the words of a term."""

import re

# In a term, each of these stands for any of them, or for nothing. The unseen ones come with pasted text.
SEPARATOR = re.compile(r"[\s_\-\u00ad\u200b\u200e\u200f\u2060\ufeff\u2010-\u2015\u2212]")
