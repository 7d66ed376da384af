"""Kernels, machines, bounds and densities. Nothing here touches a file."""
