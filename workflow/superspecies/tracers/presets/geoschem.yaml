# GEOS-Chem's complex SOA, with semivolatile POA where the run has it.
prefixes: [SpeciesConcVV_, SpeciesConc_, SpeciesConcMND_, IJ_AVG_S__, IJ_AVG_S_, IJ-AVG-$_]
scheme_variables: ["[tia]so[ag][0-9n]", "po[ag][0-9]", "opo[ag][0-9]"]
# Organic aerosol that is in no volatility bin.
left_out:
  [OCPI, OCPO, SOAS, SOAIE, SOAME, SOAGX, SOAMG, SOAGC, LVOCOA, ISN1OA, INDIOL, IONITA, MONITA]
classes:
  TSOA:
    gas: TSOG{0..3}
    particle: TSOA{0..3}
    molar_mass_g_mol: 150
    c_star_ug_m3: [0.1, 1, 10, 100]
  ISOA:  # older versions only
    optional: true
    gas: ISOG{1..3}
    particle: ISOA{1..3}
    molar_mass_g_mol: 150
    c_star_ug_m3: [1, 10, 100]
  ASOA:
    gas: [null, ASOG1, ASOG2, ASOG3]
    particle: [ASOAN, ASOA1, ASOA2, ASOA3]
    molar_mass_g_mol: 150
    c_star_ug_m3: [0, 1, 10, 100]
  # These count moles of carbon. The OM/OC ratios are the model's defaults, OCFPOA and OCFOPOA.
  POA:
    optional: true
    gas: [POG2, POG1]
    particle: [POA2, POA1]
    molar_mass_g_mol: 12.01
    organic_mass_per_carbon: 1.4
    c_star_ug_m3: [20, 1646]
  OPOA:
    optional: true
    gas: [OPOG2, OPOG1]
    particle: [OPOA2, OPOA1]
    molar_mass_g_mol: 12.01
    organic_mass_per_carbon: 2.1
    c_star_ug_m3: [0.2, 16.46]
