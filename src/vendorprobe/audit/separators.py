"""What parts the words of a term."""

import re

# In a term, each of these stands for any of them, or for nothing.
SEPARATOR = re.compile(r"[\s_\-\u00ad\u2010-\u2015\u2212]")
