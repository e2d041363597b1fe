"""The terminal's own wording. Everything about the game comes worded from the server."""

from estoc_protocol.views import Lang

_ENGLISH_AND_FRENCH = {
    "gm": ("GM", "MJ"),
    "player": ("player", "joueur"),
    "spectator": ("spectator", "spectateur"),
    "round": ("round {}", "round {}"),
    "idle": ("no fight", "pas de combat"),
    "declare": ("declarations", "déclarations"),
    "act": ("actions", "actions"),
    "between": ("end of the round", "fin du round"),
    "paused": ("paused", "en pause"),
    "closed": ("session closed", "séance close"),
    "hidden": ("hidden", "caché"),
    "heroes": ("the heroes", "les héros"),
    "foes": ("the foes", "les ennemis"),
    "won": ("won by {}", "victoire : {}"),
    "seconds": ("{} s left", "encore {} s"),
    "others": ("and {} more", "et {} de plus"),
    "offline": ("Connection lost; trying again…", "Connexion perdue ; nouvel essai…"),
    "online": ("Connected again.", "Connexion rétablie."),
    "lost_tail": (
        "The server no longer has commit {}, whose hash was {}. Keep this receipt.",
        "Le serveur n’a plus l’écriture {}, d’empreinte {}. Gardez ce reçu.",
    ),
    "receipt": ("Your receipt for commit {}: {}", "Votre reçu pour l’écriture {} : {}"),
    "your_move": ("Your move", "À vous"),
    "waiting": ("Waiting for {}", "En attente de {}"),
    "nothing_due": ("Nothing is awaited from you", "Rien n’est attendu de vous"),
    "act_for": ("Choose for {}…", "Choisir pour {}…"),
    "tools": ("Tools…", "Outils…"),
    "everyone": ("See everyone", "Voir tout le monde"),
    "sheets": ("Read a sheet…", "Lire une fiche…"),
    "invite": ("Invite someone…", "Inviter quelqu’un…"),
    "save": ("Save the log", "Enregistrer le journal"),
    "saved": ("Saved. To check it: {}", "Enregistré. Pour le vérifier : {}"),
    "import": ("Add from a file…", "Ajouter depuis un fichier…"),
    "which_file": ("A roster in JSON, YAML, CSV or xlsx", "Une liste en JSON, YAML, CSV ou xlsx"),
    "not_a_roster": ("{} is not a file, or is too large.", "{} n’est pas un fichier, ou est trop gros."),
    "export": ("Save the sheets", "Enregistrer les fiches"),
    "saved_as": ("Saved as {}", "Enregistré sous {}"),
    "plays": ("Whom does {} play?", "Qui est joué par {} ?"),
    "server_rolls": ("empty, the server rolls", "vide, le serveur lance"),
    "quit": ("Quit", "Quitter"),
    "name": ("Name", "Nom"),
    "role": ("Role", "Rôle"),
    "which_session": ("Which session?", "Quelle séance ?"),
    "new_session": ("New: {}", "Nouvelle : {}"),
    "which_sample": ("Start with…", "Commencer avec…"),
    "empty_table": ("An empty table", "Une table vide"),
    "overtaken": ("The fight has moved on.", "Le combat a avancé entre-temps."),
    "send": ("Send", "Envoyer"),
    "skip": ("(none)", "(rien)"),
    "done": ("That is all", "C’est tout"),
    "usual": ("Enter gives {}", "Entrée donne {}"),
    "yes": ("yes", "oui"),
    "no": ("no", "non"),
    "nothing_to_pick": ("There is nothing to choose for “{}”.", "Il n’y a rien à choisir pour « {} »."),
    "hint_one": (
        "↑↓, a number or a word · Enter · Esc: back",
        "↑↓, un numéro ou un mot · Entrée · Échap : retour",
    ),
    "hint_many": ("Space ticks · Enter · Esc: back", "Espace coche · Entrée · Échap : retour"),
    "hint_text": ("Enter · Esc: back", "Entrée · Échap : retour"),
    "hint_lines": ("“<” goes back", "« < » pour revenir"),
    "optional": ("may be left empty", "peut rester vide"),
    "pick_one": (
        "Give a number from the list, or a word that only one line has.",
        "Donnez un numéro de la liste, ou un mot propre à une ligne.",
    ),
    "pick_many": ("from {} to {} of the list’s numbers", "de {} à {} numéros de la liste"),
    "integer": ("a whole number from {} to {}", "un entier de {} à {}"),
    "text": ("at most {} characters", "{} caractères au plus"),
    "faces": ("{}d{}: the faces, with spaces between", "{}d{} : les faces, séparées par des espaces"),
    "point": ("x and y in centimetres, as in 300 -150", "x et y en centimètres, comme 300 -150"),
    "json": ("a JSON object or list", "un objet ou une liste JSON"),
    "expected": ("Expected: {}.", "Attendu : {}."),
    "thinking": ("Working out the odds…", "Calcul des chances…"),
    "success": ("hits {}", "touche {}"),
    "through": ("lands {}", "passe {}"),
    "mean_wounds": ("deals {}", "inflige {}"),
    "down": ("fells {}", "abat {}"),
    "mean_wounds_taken": ("takes {}", "subit {}"),
}


class Words:
    def __init__(self, lang: Lang) -> None:
        self._column = 1 if lang == "fr" else 0

    def __call__(self, key: str, *values: object) -> str:
        return _ENGLISH_AND_FRENCH[key][self._column].format(*values)

    def side(self, name: str) -> str:
        return self(name) if name in ("heroes", "foes") else name
