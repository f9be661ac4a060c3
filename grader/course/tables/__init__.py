"""Reading spreadsheets, and the numbers, times and names that people write in them."""
