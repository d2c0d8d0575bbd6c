# The study in real weather: the 42 hours of an ECMWF forecast from 15 December 2011.
#   snakemake --cores all --configfile config/real-weather.yaml --config weather_files=[forecast.nc]
# For other ERA5 or IFS files, change the start and the periods. So short a spin-up leaves the air
# cleaner than it should be: this shows the route, and is no measure of accuracy.
name: real-weather
periods: {spin_up_hours: 12, training_hours: 18, test_hours: 12}
weather_files: [forecast.nc]
scenarios:
  winter: {start: 2011-12-15}
  highres: {start: 2011-12-15}
comparisons:
  online:
    - experiments: [winter, highres]
      codecs: [nmf-phase, memory-8]
  tradeoff:
    - experiments: [winter]
      codecs: [memory-4, memory-8, memory-16, lumped, bin-totals, nmf-phase]
  robustness:
    - experiments: [highres]
      codecs: [nmf-phase, memory-8]
