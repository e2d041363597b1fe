# estoc roster check examples/spells/warhammer.yaml
# estoc roster import "GM_LINK" examples/spells/warhammer.yaml
ruleset: warhammer

spells:
  - name: Griffe de givre
    college: glace
    level: 2
    pm: 6
    range: 12
    effects:
      - { effect: damage, dice: 1d8+L, bracket: 1d6, dodge: true }
      - effect: test
        stat: E
        failure: [{ effect: state, state: slowed, rounds: 1d4 }]

  - name: Sève
    college: jade
    level: 2
    pm: 3*N
    amount: { counts: levels, max: L }
    aim: friend
    effects:
      - { effect: restore, gauge: wounds, dice: (N)d6 }

prices:
  - { name: 24 m, pm: 6, sets: { range: 24 } }

custom:
  - { name: Immolation, college: flamboyant, parts: [instant, single target, 4d6, melee range] }
  - { name: Escarbille, college: flamboyant, parts: [instant, single target, 1d6, 24 m] }
