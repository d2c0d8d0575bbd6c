$schema: https://json-schema.org/draft/2020-12/schema
description: The study's config. Unknown keys are refused.
type: object
additionalProperties: false
$defs:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$", maxLength: 80}
  names: {type: array, items: {$ref: "#/$defs/name"}}
  paths: {type: array, items: {type: string, minLength: 1}}
  date: {type: [string, integer], description: "A date, or a date and time, in UTC."}
  longitude: {type: number, minimum: -180, maximum: 360, description: Degrees east.}
  latitude: {type: number, minimum: -90, maximum: 90, description: Degrees north.}
  seed: {type: integer, minimum: 0, maximum: 2000000000}
  ranks:
    description: MPI processes that share one run, each with a band of latitudes.
    type: integer
    minimum: 1
    maximum: 5000
  partitioning:
    description: Equilibrium theory, or LOTOS-EUROS's routine with its extra class-share factor.
    enum: [equilibrium, lotos-euros]
  periods:
    description: The lengths of a run's three periods, in hours.
    type: object
    additionalProperties: false
    properties:
      spin_up_hours: {type: integer, minimum: 1, maximum: 20000}
      training_hours: {type: integer, minimum: 1, maximum: 20000}
      test_hours: {type: integer, minimum: 1, maximum: 20000}
  period_of_files:
    type: object
    additionalProperties: false
    required: [files]
    properties:
      files: {$ref: "#/$defs/paths", minItems: 1, description: "Files or folders, with companions."}
      start: {$ref: "#/$defs/date", description: The first time to read.}
      end: {$ref: "#/$defs/date", description: Read until just before this time.}
  comparison:
    description: Groups, in each of which every codec runs in every experiment.
    type: array
    minItems: 1
    items:
      type: object
      additionalProperties: false
      required: [experiments, codecs]
      properties:
        experiments: {$ref: "#/$defs/names", minItems: 1}
        codecs: {$ref: "#/$defs/names", minItems: 1}
  site:
    type: object
    additionalProperties: false
    required: [name, longitude, latitude]
    properties:
      name: {type: string}
      longitude: {$ref: "#/$defs/longitude"}
      latitude: {$ref: "#/$defs/latitude"}
properties:
  name: {$ref: "#/$defs/name", description: Results go to results/<name>.}
  grids:
    description: Longitude-latitude grids, by their outer edges in degrees and their cell counts.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [west, east, south, north, nx, ny]
      properties:
        west: {$ref: "#/$defs/longitude"}
        east: {$ref: "#/$defs/longitude"}
        south: {$ref: "#/$defs/latitude"}
        north: {$ref: "#/$defs/latitude"}
        nx: {type: integer, minimum: 4, maximum: 10000}
        ny: {type: integer, minimum: 4, maximum: 10000}
  periods: {$ref: "#/$defs/periods"}
  seed: {$ref: "#/$defs/seed", description: Seed of the synthetic weather and the wildfires.}
  partitioning: {$ref: "#/$defs/partitioning"}
  weather_files:
    $ref: "#/$defs/paths"
    description: ERA5 or IFS pressure-level NetCDF. None gives synthetic weather.
  checkpoint_seconds:
    description: A run saves its state at the end of a simulated day, if this long has passed.
    type: integer
    minimum: 0
    maximum: 1000000
  ranks: {$ref: "#/$defs/ranks"}
  mpi_launcher:
    description: The command that starts ranks when given "-n N", such as "srun --mpi=pmi2".
    type: string
    pattern: "^[A-Za-z0-9_/][A-Za-z0-9_ =:,./-]*$"
  scenarios:
    description: Control runs.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [grid, start]
      properties:
        grid: {$ref: "#/$defs/name"}
        start: {$ref: "#/$defs/date"}
        periods: {$ref: "#/$defs/periods"}
        seed: {$ref: "#/$defs/seed"}
        partitioning: {$ref: "#/$defs/partitioning"}
        weather_files: {$ref: "#/$defs/paths"}
        ranks: {$ref: "#/$defs/ranks"}
        score_tracers:
          description: Store and score every tracer of the test days, not only the class totals.
          type: boolean
        extra_fires:
          description: Fires beyond the seeded ones, in hours from the start and kg of POM a second.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [longitude, latitude, after_hours, hours, pom_kg_s]
            properties:
              longitude: {$ref: "#/$defs/longitude"}
              latitude: {$ref: "#/$defs/latitude"}
              after_hours: {type: number, minimum: 0, maximum: 60000}
              hours: {type: number, exclusiveMinimum: 0, maximum: 60000}
              pom_kg_s: {type: number, minimum: 0, maximum: 1000000}
  experiments:
    description: A scenario to run, and the scenario on whose training period codecs are fitted.
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [scenario, trained_on]
      properties:
        scenario: {$ref: "#/$defs/name"}
        trained_on: {$ref: "#/$defs/name"}
  comparisons:
    description: The coupled runs of the default target, and of the targets of the other two names.
    type: object
    additionalProperties: false
    properties:
      online: {$ref: "#/$defs/comparison"}
      tradeoff: {$ref: "#/$defs/comparison"}
      robustness: {$ref: "#/$defs/comparison"}
  source:
    description: Another model's output. If it is given, the default target builds the offline stages.
    type: [object, "null"]
    additionalProperties: false
    required: [tracers, train, test]
    properties:
      tracers: {type: string, description: "A preset, or a tracer set's YAML file."}
      train: {$ref: "#/$defs/period_of_files"}
      test: {$ref: "#/$defs/period_of_files"}
  published_matrices:
    description: A folder of the 16 CSV files that the paper's LOTOS-EUROS extension reads.
    type: [string, "null"]
  offline:
    type: object
    additionalProperties: false
    properties:
      scenario: {$ref: "#/$defs/name", description: The control whose output is scored.}
      codecs: {$ref: "#/$defs/names", minItems: 1, description: The codecs of Tables 2 and 3.}
      ranks:
        description: Superspecies per class in Figure 2.
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: integer, minimum: 1, maximum: 100}
      budget_curve: {$ref: "#/$defs/names", description: More codecs for error against budget.}
  fit:
    type: object
    additionalProperties: false
    properties:
      nmf:
        type: object
        additionalProperties: false
        properties:
          starts: {type: integer, minimum: 1, maximum: 1000, description: Random starts.}
          samples: {type: integer, minimum: 10, maximum: 2000000, description: Cells drawn per part.}
          max_iter: {type: integer, minimum: 1, maximum: 1000000, description: Iterations a start.}
          tol: {type: number, minimum: 0, maximum: 1, description: "scikit-learn's tolerance."}
          random_state: {$ref: "#/$defs/seed"}
      autoencoder:
        type: object
        additionalProperties: false
        properties:
          samples: {type: integer, minimum: 10, maximum: 2000000, description: Cells drawn.}
          max_epochs: {type: integer, minimum: 1, maximum: 100000}
          random_state: {$ref: "#/$defs/seed"}
      memory:
        type: object
        additionalProperties: false
        properties:
          persistence:
            description: λ, the weight of a cell's own composition in the air that arrives.
            type: number
            minimum: 0
            maximum: 1
  timing:
    type: object
    additionalProperties: false
    properties:
      background_tracers:
        description: Tracers that a host model advects besides the organic ones.
        type: integer
        minimum: 8
        maximum: 1000
      repeats: {type: integer, minimum: 1, maximum: 1000, description: Timings of each case.}
      spin_up_hours:
        description: Hours simulated on the coarse grid to give the timed fields their structure.
        type: integer
        minimum: 1
        maximum: 1000
  sites:
    type: object
    additionalProperties: false
    properties:
      profiles: {type: array, items: {$ref: "#/$defs/site"}, description: The sites of Figure 3.}
      series: {$ref: "#/$defs/site", description: The site of Figure 6.}
  plot:
    type: object
    additionalProperties: false
    properties:
      dpi: {type: integer, minimum: 30, maximum: 1200, description: Resolution of the figures.}
  apportion:
    description: Apportionment of measured organic molecules to their precursors.
    type: object
    additionalProperties: false
    required: [library, samples, volatility, splits, tree_counts, seed]
    properties:
      library:
        description: >-
          Table of neutral formulas with known precursor classes. Null generates a synthetic
          library, which cannot be used with real samples.
        type: [string, "null"]
        minLength: 1
      samples:
        description: Measured samples. An empty list generates a synthetic urban and forest sample.
        type: array
        items:
          type: object
          additionalProperties: false
          required: [name, peaks, reagent]
          properties:
            name:
              description: The sample's name in figures, tables and file names.
              type: string
              pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$"
            peaks:
              description: Peak list or time series.
              type: string
              minLength: 1
            reagent:
              description: The reagent ion, or none for neutral formulas.
              enum: [NO3, I, Br, H, none]
            calibration_factor:
              description: Molecules per cm3 for one unit of signal. Without it no mass is reported.
              type: number
              exclusiveMinimum: 0
      volatility:
        description: The formula that estimates saturation concentration from composition.
        enum: [stolzenburg-2018, donahue-2011, mohr-2019, qiao, li-2016]
      splits:
        description: Random splits by formula, each holding out 30%, over which scores are averaged.
        type: integer
        minimum: 1
      tree_counts:
        description: Numbers of voting trees (and so of folds) compared in Figure S5.
        type: array
        minItems: 1
        uniqueItems: true
        items: {type: integer, minimum: 2}
      seed:
        description: Seed of the synthetic data, the splits, the models and the bootstrap.
        type: integer
        minimum: 0
