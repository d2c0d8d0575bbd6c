# WRF-Chem's volatility basis sets. Names follow the packages of Registry/registry.chem.
scheme_variables:
  - cv[ab]soa?
  - "[ab]soa?[ij]"
  - "[ab]soa?cw[ij]"
  - "[ab]soa?_a0?"
  - "[ab]soa?_cw0?"
  - "pcg[0-9]_*"
  - "opcg[0-9]_*"
  - "ant[0-9]_[co]*"
  - "biog[0-9]_[co]*"
# Organic aerosol that is in no volatility bin.
left_out: [orgpai, orgpaj, orgpacwi, orgpacwj, "oc_a0?", "oc_cw0?", "glysoa_*"]
variants:
  - name: wrfchem SOA_VBS  # chem_opt 100, 108, 109, 132
    optional_modes: [cwi, cwj]
    classes:
      aSOA:
        gas: cvasoa{1..4}
        particle: asoa{1..4}
        modes: [i, j]
        molar_mass_g_mol: 150
        c_star_ug_m3: [1, 10, 100, 1000]
        enthalpy_kj_mol: 30
      bSOA:
        gas: cvbsoa{1..4}
        particle: bsoa{1..4}
        modes: [i, j]
        molar_mass_g_mol: 180
        c_star_ug_m3: [1, 10, 100, 1000]
        enthalpy_kj_mol: 30

  - name: wrfchem MOZART-MOSAIC  # chem_opt 202
    optional_modes: ["_a{05..08}", "_cw{01..08}"]
    classes:
      aSOA: &mozart
        gas: [cvasoaX, "cvasoa{1..4}"]
        particle: [asoaX, "asoa{1..4}"]
        modes: _a{01..04}
        molar_mass_g_mol: 250
        c_star_ug_m3: [1e-4, 1, 10, 100, 1000]
      bSOA:
        <<: *mozart
        gas: [cvbsoaX, "cvbsoa{1..4}"]
        particle: [bsoaX, "bsoa{1..4}"]

  # SAPRC99-MOSAIC keeps biomass (b) and fossil (f) sources apart, and the oxygen (o) of a product
  # apart from the rest (c). Each is a class, so that a codec conserves each.
  - name: wrfchem SAPRC99-MOSAIC, 4 size bins  # chem_opt 198
    classes:
      POA_b_c: &primary4
        gas: [opcg1_b_c, pcg1_b_c, pcg2_b_c]
        particle: [opcg1_b_c, pcg1_b_c, pcg2_b_c]
        modes: _a{01..04}
        molar_mass_g_mol: 250
        c_star_ug_m3: [0.01, 0.01, 1e5]
      POA_b_o: {<<: *primary4, gas: &b_o [opcg1_b_o, pcg1_b_o, pcg2_b_o], particle: *b_o}
      POA_f_c: {<<: *primary4, gas: &f_c [opcg1_f_c, pcg1_f_c, pcg2_f_c], particle: *f_c}
      POA_f_o: {<<: *primary4, gas: &f_o [opcg1_f_o, pcg1_f_o, pcg2_f_o], particle: *f_o}
      aSOA: &secondary4 {gas: ant1_c, particle: ant1_c, modes: "_a{01..04}", molar_mass_g_mol: 250}
      bSOA: {<<: *secondary4, gas: biog1_c, particle: biog1_c}
      aSOA_o: {<<: *secondary4, gas: ant1_o, particle: ant1_o, optional: true}
      bSOA_o: {<<: *secondary4, gas: biog1_o, particle: biog1_o, optional: true}

  - name: wrfchem SAPRC99-MOSAIC, 8 size bins  # chem_opt 203
    optional_modes: _cw{01..08}
    classes: &eight_bins
      POA_b_c: &primary8 {<<: *primary4, particle: [opcg1_b_c, pcg1_b_c, null], modes: "_a{01..08}"}
      POA_b_o: {<<: *primary8, gas: *b_o, particle: [opcg1_b_o, pcg1_b_o, null]}
      POA_f_c: {<<: *primary8, gas: *f_c, particle: [opcg1_f_c, pcg1_f_c, null]}
      POA_f_o: {<<: *primary8, gas: *f_o, particle: [opcg1_f_o, pcg1_f_o, null]}
      aSOA: &secondary8 {<<: *secondary4, modes: "_a{01..08}"}
      bSOA: {<<: *secondary8, gas: biog1_c, particle: biog1_c}

  - name: wrfchem SAPRC99-MOSAIC, 8 size bins, more products  # chem_opt 204
    classes:
      <<: *eight_bins
      aSOA: {<<: *secondary8, gas: "ant{1..4}_c", particle: "ant{1..4}_c"}
      bSOA: {<<: *secondary8, gas: "biog{1..3}_c", particle: "biog{1..3}_c"}
      bSOA_o: {<<: *secondary8, gas: "biog{1..2}_o", particle: "biog{1..2}_o"}
