/** A headline for each code. @satisfies {Record<`refused_${P.EstocError["code"]}`, string[]>} */
export const REFUSALS = {
  refused_bad_dice: ["These dice cannot be rolled.", "Ces dés ne peuvent pas être lancés."],
  refused_closed: ["This is closed.", "La partie ou la connexion est close."],
  refused_conflict: [
    "This clashes with what is already there.",
    "Ceci entre en conflit avec ce qui existe déjà.",
  ],
  refused_forbidden: ["Your seat may not do this.", "Votre place ne permet pas de faire ceci."],
  refused_illegal: ["The rules do not allow this.", "Les règles ne le permettent pas."],
  refused_illegal_sheet: ["This sheet breaks the rules.", "Cette fiche enfreint les règles."],
  refused_internal: ["The server met a fault of its own.", "Le serveur a rencontré une erreur interne."],
  refused_invalid: ["A value is missing or wrong.", "Une valeur manque ou ne convient pas."],
  refused_limit: ["This goes past a limit.", "Ceci dépasse une limite."],
  refused_malformed: ["The server could not read the request.", "Le serveur n’a pas compris la demande."],
  refused_not_found: ["This was not found.", "Ce que vous demandez est introuvable."],
  refused_not_your_turn: ["It is not your turn.", "Ce n’est pas votre tour."],
  refused_outcome_unknown: [
    "No answer came: check whether it was done.",
    "Pas de réponse : vérifiez si c’est fait.",
  ],
  refused_rate_limited: ["Too many requests: wait a moment.", "Trop de demandes : patientez un instant."],
  refused_seat_removed: ["This seat was removed.", "Cette place a été retirée."],
  refused_stale: [
    "The table had moved on, so this was not played.",
    "La partie avait déjà avancé : ceci n’a pas été joué.",
  ],
  refused_token_expired: ["Your link has expired.", "Votre lien a expiré."],
  refused_token_invalid: ["Your link is not valid.", "Votre lien n’est pas valide."],
  refused_unauthenticated: ["Open your link again.", "Ouvrez de nouveau votre lien."],
  refused_unavailable: [
    "The server is not available: try again.",
    "Le serveur est indisponible : réessayez.",
  ],
  refused_unreadable: ["This cannot be read.", "Ces données sont illisibles."],
};
