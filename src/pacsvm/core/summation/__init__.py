"""Two fast ways to compute Σⱼ wⱼ·2^(−|xᵢ − xⱼ|²) at every point, each to a relative 1e-5.

`pairs` works in any dimension. `lattice` is quicker for many points in three or four, and declines
where it would not be, or where it cannot bound its error.
"""
