variants:
  - name: wrfchem SOA_VBS  # chem_opt 100, 108, 109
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
