# The numbers published by Sturm et al. (2023), https://doi.org/10.1029/2022MS003235 (CC BY).
# They come from LOTOS-EUROS v2.2.1. Concentrations are in µg/m³, and times in seconds.
# The paper's table rows aVOC and bVOC are the classes aSOA and bSOA.

table_1:  # nmf-pinv with one superspecies per class
  aSOA: {mean: 0.0043, rmse: 0.0021, bias: -3.9e-6, nrmse_percent: 48.8, nmb_percent: 0.1}
  bSOA: {mean: 0.0262, rmse: 0.0061, bias: 2.9e-4, nrmse_percent: 23.3, nmb_percent: 1.1}
  POA: {mean: 0.0558, rmse: 0.0441, bias: -0.0021, nrmse_percent: 79.0, nmb_percent: -3.7}
  siSOA: {mean: 0.0153, rmse: 0.0205, bias: 6.4e-5, nrmse_percent: 134.0, nmb_percent: 0.4}
  TOA: {mean: 0.386, rmse: 0.266, bias: 0.094, nrmse_percent: 68.9, nmb_percent: 24.3}
  TOM: {mean: 1.61, rmse: 0.0978, bias: -0.0328, nrmse_percent: 6.1, nmb_percent: -2.1}

table_2:  # RMSE of Approaches 1 to 4
  nmf-pinv: {aSOA: 4.4e-4, bSOA: 0.0026, POA: 0.0109, siSOA: 0.0050, TOA: 0.0173, TOM: 0.0547}
  nmf-nonneg: {aSOA: 0.0010, bSOA: 0.0078, POA: 0.0285, siSOA: 0.0086, TOA: 0.133, TOM: 0.240}
  autoencoder: {aSOA: 0.0021, bSOA: 0.0181, POA: 0.0306, siSOA: 0.0094, TOA: 0.101, TOM: 0.328}
  nmf-phase: {aSOA: 0.0011, bSOA: 0.0042, POA: 0.0142, siSOA: 0.0057, TOA: 6.9e-13, TOM: 1.0e-12}

table_3:  # bias of Approaches 1 to 4
  nmf-pinv: {aSOA: 2.6e-5, bSOA: -1.6e-4, POA: -4.2e-4, siSOA: -9.9e-5, TOA: 0.0015, TOM: -0.00763}
  nmf-nonneg: {aSOA: 1.2e-4, bSOA: 3.8e-4, POA: 0.0050, siSOA: 7.7e-4, TOA: 0.0657, TOM: 0.108}
  autoencoder: {aSOA: -3.9e-4, bSOA: -0.0051, POA: -0.0075, siSOA: -0.0022, TOA: -0.0346, TOM: -0.237}
  nmf-phase: {aSOA: 2.8e-20, bSOA: -1.6e-16, POA: -8.8e-18, siSOA: 1.2e-19, TOA: -1.3e-15, TOM: -2.1e-15}

table_4:  # percent of mean TOA in the control runs
  winter: {aSOA: 0.8, bSOA: 4.5, POA: 61.2, siSOA: 33.5}
  summer: {aSOA: 9.5, bSOA: 34.8, POA: 12.5, siSOA: 43.2}

figure_2: {elbow_rank: 3}  # superspecies per class, after which returns diminish
figure_3: {Cabauw: 4.984, Mace Head: 0.032}  # POA on 26 February 2018

negatives:  # section 3.2.1: nmf-pinv with three superspecies per class
  negative_percent: {POA: 19}  # below -1e-8; given as "more than"
  significantly_negative_percent: {aSOA: 5.6, bSOA: 7.0, POA: 3.5, siSOA: 4.2}  # below -|bias|
  negative_count: {POA: 4.7e+6}  # given as "over"
  significantly_negative_count: {POA: 855083}
  values: {POA: 2.4e+7}

tracers: {organic: 58, superspecies: 16, background: 46, compression_factor: 3.6}

online:  # nmf-phase against the control, at the surface over the test days
  winter:  # section 4; the mean is Table 1's
    {toa_mean: 0.386, toa_rmse: 0.217, toa_bias: -0.0095}
  summer:  # sections 4.1 and 4.1.1, with winter matrices
    toa_rmse: 2.12
    toa_bias: 0.321
    tracer_rmse: {bSOA: 0.66, siSOA: 0.062}  # pooling a class's gas and particle tracers
    bsoa_bias: 0.068  # of the particle total
    bsoa_max_bias: 82.9
    control_max: {bSOA: 100.3, siSOA: 15.0}
    control_percentile_99: {bSOA: 9.4, siSOA: 1.3}
  summer-retrained:  # section 4.1.2
    toa_rmse: 0.98  # described as of time-averaged TOA, yet compared with summer's 2.12
    tracer_rmse: {bSOA: 0.32, siSOA: 0.050}
    bsoa_bias: -0.023
    toa_max_overestimate: 10  # given as "within"
  highres:  # section 4.2, with matrices from the coarse winter run
    toa_bias: 0.019
    time_mean_max: 28.2
    time_mean_limit: 7.6  # the top of Figure 4's colour bar
    cells_under_time_mean_limit_percent: 99.85
    time_mean_max_error: 8.9
    time_mean_error_limit: 0.70  # the largest on the coarse grid
    cells_under_error_limit_percent: 99.2
    toa_max_bias: 89
    toa_at_max_bias: {control: 117.4, coupled: 206.4}
    poa_at_max_bias: {control: 117.1, coupled: 205.9}
    time_mean_at_max_bias: {control: 19.4, coupled: 32.0}

schoenbuch:  # section 4.1.2: the peak overestimate, at 05:00 on 31 July, with winter matrices
  hour: 5
  bsoa: {control: 14.1, coupled: 32.9}
  bsoa_percent_of_toa: {control: 95, coupled: 99}
  bsoa_four_hours_later: 3.5  # both runs; given as "less than"

timing:  # section 4.3: wall time of advection
  coarse: {vbs_s: 12073, superspecies_s: 6790, percent_of_vbs: 56, speedup: 1.8}
  highres:
    {background_s: 34959, vbs_s: 74762, superspecies_s: 49473, percent_of_vbs: 66, speedup: 1.5}
  expected_percent_of_vbs: 59  # 62 of 104 tracers
