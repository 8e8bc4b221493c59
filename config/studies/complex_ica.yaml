# yaml-language-server: $schema=../study.schema.json
# ICA of the complex field W, which the ICA paper names as its next step. The claims ask whether its
# findings for the amplitude carry over.
experiments:
  complex_local:
    kind: decomposition
    system: {kind: local_cgl}
    duration: 20000
    with_phase: true
    ica: {tol: 1e-4}
    claims:
      localised: &localised {claim: The vectors are localised., of: localised_share, low: 0.95}
      humps: {claim: Their amplitude is a 1/cosh hump., of: sech_r2, low: 0.95}
      phase: &phase {claim: Their phase varies across them., of: phase_spread, low: 0.1}

  complex_nonlocal:
    kind: decomposition
    system: {kind: nonlocal_cgl}
    duration: 20000
    with_phase: true
    ica: {tol: 1e-4}
    claims:
      localised: *localised
      phase: *phase
