"""The thesaurus: neighbours, typed by a classifier that learns from WordNet."""
