# yaml-language-server: $schema=../study.schema.json
# The nonlocal system's exponents against the coupling K.
experiments:
  nonlocal_exponents:
    kind: decomposition
    system: {kind: nonlocal_cgl}
    duration: 20000
    ica: {tol: 1e-4}
    statistics: {tail_range: [0.2, 2]}
    sweep:
      system.coupling: [0.7, 0.8, 0.85, 0.9, 1.0, 1.1]
      seed: [0, 1]
    plot: [field_spectrum_slope, basis_spectrum_slope, laminar_exponent, tail_exponent, gapped_share, field_std]
    claims:
      steeper:
        claim: The field's spectrum steepens as the coupling grows.
        expected: positive
        of: field_spectrum_slope
        against: coupling
        low: 0.2
      basis_follows:
        claim: The spectrum of the basis follows that of the field.
        expected: 1
        of: basis_spectrum_slope
        over: field_spectrum_slope
        low: 0.85
        high: 1.15
      laminar_lowest: &laminar
        claim: Laminar lengths follow l^(−3/2) at every coupling.
        expected: 1.5
        of: laminar_exponent
        take: min
        low: 1.275
        high: 1.725
      laminar_highest: {<<: *laminar, take: max}
