"""Lessons as web pages."""
