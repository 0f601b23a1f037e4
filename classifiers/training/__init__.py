"""Labelled data, fitting and evaluation. Nothing at run time imports it."""
