# An encounter: `estoc simulate examples/rosters/warhammer.yaml`
ruleset: warhammer
combatants:
  - name: Gunnar
    stock: humain
    side: heroes
    sheet: {CC: 48, F: 4, E: 4, B: 11, I: 42, A: 2, weapon: batarde, fate: 2,
            armour: [chemise_de_mailles_a_manches, casque], skills: [esquive, coup_puissant]}
    gauges: {wounds: 9, folie: 1}
  - name: Éloïse
    stock: elfe
    side: heroes
    sheet: {CT: 54, B: 9, A: 2, armour: [veste_de_cuir], skills: [esquive]}
    orders: {defence: dodge}
  - stock: gobelin
    count: 4
  - name: Chef de bande
    stock: orque
    visibility: veiled
    effects:
      - {name: Ivre, modifiers: [{stat: CC, add: -10}]}
