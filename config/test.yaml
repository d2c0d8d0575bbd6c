# Every stage, at a size where each job takes seconds. Its numbers mean nothing.
name: test
grids:
  coarse: {nx: 13, ny: 14}
  highres: {nx: 21, ny: 16}
periods: {spin_up_hours: 24, training_hours: 24, test_hours: 24}
scenarios:
  spring-60-days: {periods: {training_hours: 24, test_hours: 48}}
  fire: {extra_fires: [{longitude: 16.2, latitude: 64.7, after_hours: 50, hours: 12, pom_kg_s: 50}]}
comparisons:
  tradeoff:
    - experiments: [winter, winter-lotos-euros]
      codecs: [memory-4, memory-8, lumped, nmf-phase]
  robustness:
    - experiments: [fire]
      codecs: [nmf-phase, memory-8]
offline:
  ranks: [1, 3, 4]
  budget_curve: [memory-4, memory-8]
fit:
  nmf: {starts: 2, samples: 500}
  autoencoder: {samples: 2000, max_epochs: 3}
timing: {repeats: 2, spin_up_hours: 2}
plot: {dpi: 60}
apportion:
  splits: 1
  tree_counts: [2, 10]
