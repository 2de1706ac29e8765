"""A sweep or lessons as one HTML file. Every frame is solved and painted here, and the browser only shows them."""
