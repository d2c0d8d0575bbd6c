# Totals are calibrated so that the control runs resemble those of Sturm et al. (2023).
# They are not an inventory. POM is primary organic matter; the rest are the mechanism's precursors.

# Spread by population. Time factors are TNO's 2018 defaults, from January, Monday and midnight.
sectors:
  residential:
    kg_person_year: {POM: 1.05, TOL: 0.05, XYL: 0.03, OLE: 0.3}
    month: [1.7, 1.5, 1.3, 1, 0.7, 0.4, 0.2, 0.4, 0.7, 1.05, 1.4, 1.65]
    weekday: [1.08, 1.08, 1.08, 1.08, 1.08, 0.8, 0.8]
    hour: [0.38, 0.36, 0.36, 0.36, 0.37, 0.5, 1.19, 1.53, 1.57, 1.56, 1.35, 1.16,
           1.07, 1.06, 1, 0.98, 0.99, 1.12, 1.41, 1.52, 1.39, 1.35, 1, 0.42]
  road:
    kg_person_year: {POM: 0.14, TOL: 0.25, XYL: 0.25, OLE: 0.3, PAR: 2.0}
    month: [0.88, 0.92, 0.98, 1.03, 1.05, 1.06, 1.01, 1.02, 1.06, 1.05, 1.01, 0.93]
    weekday: [1.02, 1.06, 1.08, 1.1, 1.14, 0.81, 0.79]
    hour: [0.19, 0.09, 0.06, 0.05, 0.09, 0.22, 0.86, 1.84, 1.86, 1.41, 1.24, 1.2,
           1.32, 1.44, 1.45, 1.59, 2.03, 2.08, 1.51, 1.06, 0.74, 0.62, 0.61, 0.44]
  solvents:
    kg_person_year: {TOL: 0.55, XYL: 0.55, PAR: 5.0}
    month: [0.95, 0.96, 1.02, 1, 1.01, 1.03, 1.03, 1.01, 1.04, 1.03, 1.01, 0.91]
    weekday: [1.2, 1.2, 1.2, 1.2, 1.2, 0.5, 0.5]
    hour: [0.5, 0.35, 0.2, 0.1, 0.1, 0.2, 0.75, 1.25, 1.4, 1.5, 1.5, 1.5,
           1.5, 1.5, 1.5, 1.5, 1.5, 1.4, 1.25, 1.1, 1, 0.9, 0.8, 0.7]

# µg per m2 of forest and hour at 303.15 K; for isoprene, in full sun and leaf.
forests:
  TERP: {needleleaf: 5400, broadleaf: 7500, per_kelvin: 0.09, needs_light: false}
  ISO: {needleleaf: 500, broadleaf: 5000, per_kelvin: 0.12, needs_light: true}

fires:
  per_day_by_month: [0, 0, 0, 0, 1, 4, 8, 8, 4, 0, 0, 0]
  median_pom_kg_s: 0.4
  log_spread: 0.8
  longest_hours: 72
