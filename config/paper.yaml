# The paper's own grids.
name: paper
grids:
  coarse: {nx: 100, ny: 140}
  highres: {nx: 700, ny: 420}
