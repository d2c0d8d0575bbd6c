# The volatility basis set of LOTOS-EUROS v2.2, which the built-in model also writes.
scheme_variables: ["vbs_*o[ag][0-9]", "vbs_*o[ag][0-9][0-9]", "vbs_cg[0-9]"]
classes:
  POA:
    gas: vbs_pog{1..9}
    particle: vbs_poa{1..9}
    molar_mass_g_mol: 250
    c_star_ug_m3: [0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6]
    enthalpy_kj_mol: 30
  siSOA:
    gas: vbs_sisog{1..8}
    particle: vbs_sisoa{1..8}
    molar_mass_g_mol: 250
    c_star_ug_m3: [0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e5]
    enthalpy_kj_mol: 30
  aSOA:
    gas: vbs_asog{1..6}
    particle: vbs_asoa{1..6}
    molar_mass_g_mol: 150
    c_star_ug_m3: [0.01, 0.1, 1, 10, 100, 1e3]
    enthalpy_kj_mol: 30
  bSOA:
    gas: vbs_bsog{1..6}
    particle: vbs_bsoa{1..6}
    molar_mass_g_mol: 180
    c_star_ug_m3: [0.01, 0.1, 1, 10, 100, 1e3]
    enthalpy_kj_mol: 30
