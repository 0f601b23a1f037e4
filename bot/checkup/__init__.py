"""The check-up page: a diagnosis in the browser, with no App, account or database."""
