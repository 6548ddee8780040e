"""Transcribing a document: what is typed teaches the model, which then reads the rest."""
