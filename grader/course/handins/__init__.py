"""From folders, zips and LMS downloads to one Submission for each student."""
