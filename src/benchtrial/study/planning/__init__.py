"""From a protocol to a study. Bad input stops here."""
