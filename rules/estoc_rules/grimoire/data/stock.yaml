# The twelve undead of the turning table, then a few living foes.
squelette:
  {undead: squelette, hit_dice: 1, armour_class: 7, mindless: true, halves: [edged, piercing],
   attacks: [{name: rusty_blade, damage: 1d6, kind: edged}]}
zombi:
  {undead: zombi, hit_dice: 2, armour_class: 8, mindless: true, strikes_last: true,
   attacks: [{name: fists, damage: 1d8, kind: blunt}]}
goule:
  undead: goule
  hit_dice: 2
  armour_class: 6
  attacks:
    - {name: claw, damage: 1d3, power: ghoul_touch}
    - {name: claw, damage: 1d3, power: ghoul_touch}
    - {name: bite, damage: 1d6, kind: piercing, power: ghoul_touch}
ombre:
  {undead: ombre, hit_dice: 3, hit_dice_bonus: 3, armour_class: 7, needs_magic: true,
   attacks: [{name: touch, damage: 1d4+1, power: strength_drain}]}
necrophage:
  {undead: necrophage, hit_dice: 4, hit_dice_bonus: 3, armour_class: 5, needs_magic: true, silver: full,
   attacks: [{name: claw, damage: 1d4, power: level_drain}]}
bleme:
  undead: bleme
  hit_dice: 4
  armour_class: 4
  auras: [stench]
  attacks:
    - {name: claw, damage: 1d4, power: ghast_touch}
    - {name: claw, damage: 1d4, power: ghast_touch}
    - {name: bite, damage: 1d8, kind: piercing, power: ghast_touch}
ame_en_peine:
  {undead: ame_en_peine, hit_dice: 5, hit_dice_bonus: 3, armour_class: 4, needs_magic: true, silver: half,
   attacks: [{name: touch, damage: 1d6, power: level_drain}]}
momie:
  {undead: momie, hit_dice: 6, hit_dice_bonus: 3, armour_class: 3, needs_magic: true,
   halves: [edged, piercing, blunt], auras: [mummy_dread],
   attacks: [{name: fists, damage: 1d12, kind: blunt, power: mummy_rot}]}
spectre:
  {undead: spectre, hit_dice: 7, hit_dice_bonus: 3, armour_class: 2, needs_magic: true,
   attacks: [{name: touch, damage: 1d8, power: double_level_drain}]}
vampire:
  {undead: vampire, hit_dice: 8, hit_dice_bonus: 3, armour_class: 1, needs_magic: true, regeneration: 3,
   attacks: [{name: fists, damage: 1d6+4, kind: blunt, power: double_level_drain}]}
fantome:
  {undead: fantome, hit_dice: 10, armour_class: 0, needs_magic: true, silver: half, auras: [ghost_dread],
   attacks: [{name: touch, power: ghost_touch}]}
liche:
  {undead: liche, hit_dice: 11, mage: 18, intelligence: 19, armour_class: 0, needs_magic: true,
   auras: [lich_dread], spells: [projectile_magique, eclair, cone_de_froid, sort_de_mort],
   attacks: [{name: touch, damage: 1d10, power: lich_touch}]}

gobelin: {race: gobelin, hit_dice: 1, hit_dice_bonus: -1, size: small, armour_class: 6, weapons: [short_sword, sling]}
orque: {race: orque, hit_dice: 1, armour_class: 6, weapons: [battle_axe]}
ogre:
  {race: ogre, hit_dice: 4, hit_dice_bonus: 1, size: large, armour_class: 5,
   attacks: [{name: club, damage: 1d10, kind: blunt}]}
araignee_geante:
  {hit_dice: 3, size: large, armour_class: 4, attacks: [{name: bite, damage: 1d8, kind: piercing, power: venom}]}
molosse_infernal:
  {hit_dice: 4, armour_class: 4, immunities: [fire], powers: [fire_breath],
   attacks: [{name: bite, damage: 1d10, kind: piercing}]}
basilic:
  {hit_dice: 6, hit_dice_bonus: 1, armour_class: 4, movement: 6, powers: [stone_gaze],
   attacks: [{name: bite, damage: 1d10, kind: piercing}]}
