"""The functions that an exported script gets a copy of. Plans and tables use some of them too."""
