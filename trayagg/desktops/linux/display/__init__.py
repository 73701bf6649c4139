"""How toasts reach the server that draws them."""
