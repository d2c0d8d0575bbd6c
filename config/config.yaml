# The default study, named demo. Other files override only what they change:
#   snakemake --configfile config/paper.yaml
# workflow/schemas/config.yaml describes every key.
name: demo

grids:
  coarse: {west: -15, east: 35, south: 35, north: 70, nx: 50, ny: 70}  # the MACC domain
  highres: {west: -25, east: 45, south: 30, north: 72, nx: 175, ny: 105}  # the CAMS domain

periods: {spin_up_hours: 120, training_hours: 120, test_hours: 96}
seed: 2018
partitioning: equilibrium
weather_files: []  # ERA5 or IFS NetCDF; none gives synthetic weather
checkpoint_seconds: 60
ranks: 1  # MPI processes per run; results do not depend on it
mpi_launcher: mpiexec

# A scenario has one control run. It may override periods, seed, partitioning, weather_files, ranks.
scenarios:
  winter: {grid: coarse, start: 2018-02-15}
  summer: {grid: coarse, start: 2018-07-19, score_tracers: true}
  highres: {grid: highres, start: 2018-02-15}
  winter-lotos-euros: {grid: coarse, start: 2018-02-15, partitioning: lotos-euros}
  summer-lotos-euros: {grid: coarse, start: 2018-07-19, partitioning: lotos-euros}
  highres-lotos-euros: {grid: highres, start: 2018-02-15, partitioning: lotos-euros}
  winter-seed-1: {grid: coarse, start: 2018-02-15, seed: 90001}
  winter-seed-2: {grid: coarse, start: 2018-02-15, seed: 90002}
  summer-seed-1: {grid: coarse, start: 2018-07-19, seed: 90001}
  summer-seed-2: {grid: coarse, start: 2018-07-19, seed: 90002}
  spring-60-days:
    grid: coarse
    start: 2018-03-15
    periods: {training_hours: 120, test_hours: 1200}
  fire:
    grid: coarse
    start: 2018-02-15
    extra_fires: [{longitude: 16.2, latitude: 64.7, after_hours: 252, hours: 48, pom_kg_s: 50}]

# An experiment runs a scenario with codecs that were fitted on a scenario's training period.
experiments:
  winter: {scenario: winter, trained_on: winter}
  summer: {scenario: summer, trained_on: winter}
  summer-retrained: {scenario: summer, trained_on: summer}
  highres: {scenario: highres, trained_on: winter}
  winter-lotos-euros: {scenario: winter-lotos-euros, trained_on: winter-lotos-euros}
  summer-lotos-euros: {scenario: summer-lotos-euros, trained_on: winter-lotos-euros}
  highres-lotos-euros: {scenario: highres-lotos-euros, trained_on: winter-lotos-euros}
  winter-seed-1: {scenario: winter-seed-1, trained_on: winter}
  winter-seed-2: {scenario: winter-seed-2, trained_on: winter}
  summer-seed-1: {scenario: summer-seed-1, trained_on: winter}
  summer-seed-2: {scenario: summer-seed-2, trained_on: winter}
  spring-60-days: {scenario: spring-60-days, trained_on: winter}
  fire: {scenario: fire, trained_on: winter}

# Which codecs run in which experiments. The default target builds `online`.
comparisons:
  online:
    - experiments: [winter, summer, summer-retrained, highres, winter-lotos-euros]
      codecs: [nmf-phase, memory-8]
  tradeoff:
    - experiments: [winter, winter-lotos-euros]
      codecs: [memory-4, memory-6, memory-8, memory-12, memory-16, memory-22, memory-29,
               memory-phase-8, memory-phase-16, memory-phase-24, lumped, bin-totals,
               nmf-phase-8, nmf-phase, nmf-phase-24, composition, coarse-bins, coarse-bins-24,
               nmf-pinv, nmf-nonneg, autoencoder]
    - experiments: [summer, highres]
      codecs: [nmf-phase, memory-8, memory-phase-16, memory-16, bin-totals]
    - experiments: [summer-lotos-euros, highres-lotos-euros]
      codecs: [nmf-phase, memory-8, memory-phase-16]
  robustness:
    - experiments: [winter-seed-1, winter-seed-2, summer-seed-1, summer-seed-2, spring-60-days, fire,
                    winter-lotos-euros, summer-lotos-euros]
      codecs: [nmf-phase, memory-8, memory-16]

# Your own model's output, for the offline stages in place of a control run. See docs/own-model.md.
source: null
# A folder of the paper's own compress_*.csv and decompress_*.csv, to run as the codec `published`.
published_matrices: null

offline:
  scenario: winter
  codecs: [nmf-pinv, nmf-nonneg, autoencoder, nmf-phase, composition, bin-totals, lumped,
           coarse-bins, memory-8]
  ranks: [1, 2, 3, 4, 5, 6]
  budget_curve: [memory-4, memory-6, memory-8, memory-12, memory-16]

fit:
  nmf: {starts: 8, samples: 5000, max_iter: 10000, tol: 1.0e-3, random_state: 1}
  autoencoder: {samples: 50000, max_epochs: 100, random_state: 1}
  memory: {persistence: 0.95}

timing: {background_tracers: 46, repeats: 5, spin_up_hours: 24}

sites:
  profiles:
    - {name: Cabauw, longitude: 4.93, latitude: 51.97}
    - {name: Mace Head, longitude: -9.90, latitude: 53.33}
  series: {name: Schönbuch, longitude: 9.05, latitude: 48.58}

plot: {dpi: 200}

apportion:
  library: null  # a labelled CSV; null generates a synthetic one
  samples: []  # such as {name: beijing, peaks: beijing.csv, reagent: NO3}; empty generates two
  volatility: stolzenburg-2018
  splits: 5
  tree_counts: [2, 5, 10, 20, 40]
  seed: 0
