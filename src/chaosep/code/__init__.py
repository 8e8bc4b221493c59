"""Code that is named in text, as `file.py:name` or `package.module:name`."""
