"""Methods A–E of Tang, Zhao and Gong, and the audit of their printed tables."""
