# The volatility basis set of CAM-chem with MAM4. SOAG0 is the vapour of soa1.
scheme_variables: ["SOAG[0-9]", "SOAG??[0-9]", "soa[0-9]_a[0-9]", "soa??[0-9]_a[0-9]"]
# CAM does not advect cloud-borne aerosol, and its primary organic matter is in no volatility bin.
left_out: ["soa[0-9]_c[0-9]", "soa??[0-9]_c[0-9]", "pom_[ac][0-9]", "pom??1_[ac][0-9]"]
variants:
  - name: cam-chem
    classes:
      SOA: &bins
        gas: SOAG{0..4}
        particle: soa{1..5}
        modes: [_a1, _a2]
        molar_mass_g_mol: 250.4
        c_star_ug_m3: [0.01, 0.1, 1, 10, 100]
        enthalpy_kj_mol: [153, 142, 131, 120, 109]
  - name: cam-chem by source  # fossil fuel, biomass burning, biogenic
    classes:
      SOAff: {<<: *bins, gas: "SOAGff{0..4}", particle: "soaff{1..5}"}
      SOAbb: {<<: *bins, gas: "SOAGbb{0..4}", particle: "soabb{1..5}"}
      SOAbg: {<<: *bins, gas: "SOAGbg{0..4}", particle: "soabg{1..5}"}
