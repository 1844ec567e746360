"""Make a study of a protocol. Bad input stops here."""
