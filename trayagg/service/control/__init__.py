"""The service's end of the control socket."""
