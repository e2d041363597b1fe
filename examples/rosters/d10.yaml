# An encounter: `estoc simulate examples/rosters/d10.yaml`
ruleset: d10
combatants:
  - name: Maëlle
    side: heroes
    sheet:
      force: 3
      agilite: 5
      perception: 3
      skills:
        - {name: Escrime, level: 3, combat: melee, characteristic: agilite, specialities: [Rapière]}
        - {name: Esquive, level: 4, combat: esquive, characteristic: agilite}
      flaws: [{name: Fierté, level: -2}]
      weapons: [{name: Rapière, bonus: 2}]
      armour: [{name: Pourpoint de cuir, bonus: 1}]
    gauges: {folie: 1}
  - {name: Aldric, stock: warrior, side: heroes}
  - {stock: bandit, count: 3}
  - {stock: wolf, visibility: hidden}
