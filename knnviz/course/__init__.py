"""The measurements and plots of the lessons, kept here so that their cells stay short."""
