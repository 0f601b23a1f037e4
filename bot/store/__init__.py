"""Everything that ARK keeps, and all of its SQL."""
