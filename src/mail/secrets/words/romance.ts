import type { Vocabulary } from "./meaning.ts";

/** Spanish, with the Catalan words that differ. */
const spanish: Vocabulary = {
  code: "código, códigos, codigo, clave, codi",
  otherCode: `pedido*, reserva, factura*, seguimiento, descuento, cupón, referencia, cliente, reunión, teléfono,
    código fuente, localizador, terminada en`,
  signIn: "iniciar sesión, inicio de sesión, inicia sesión, inicie sesión, ingresar, acceder, iniciar sessió",
  verify: "verific*, verifiqu*, autentic*, autentific*, autoriz*, valida*, seguridad, seguretat, dos pasos, identidad",
  confirm: "acceso, activa*",
  oneTime: "un solo uso, uso único, temporal, provisional, mágico, dinámica",
  password: "contraseña*, clave, contrasenya",
  reset: "restable*, reestable*, restabli*, recuper*, reinici*, restaur*, olvid*, desbloque*",
  choose: "nueva, cambiar, cambio, establecer, crear, canviar",
  done: "cambiad*, cambió, actualizad*, modificad*, restablecid*, éxito",
  link: "enlace, vínculo, botón, enllaç",
  caution: "caduc*, expira*, vence*, válido, válida, ignor*, no compart*, no lo compart*, con nadie",
  account: "cuenta",
};

const portuguese: Vocabulary = {
  otherCode: "encomenda, fatura, rastreio, rastreamento, desconto, cupom, cupão, cep, reunião, erro",
  signIn: "iniciar sessão, início de sessão, entrar, acessar",
  verify: "segurança, duas etapas, dois fatores, identidade",
  confirm: "acesso, ativa*",
  oneTime: "utilização única, temporári*, provisóri*",
  password: "senha*, palavra-passe, palavra passe",
  reset: "redefin*, repor, reposição, esquec*",
  choose: "nova, alterar, alteração, mudar, definir, criar, trocar",
  done: "alterad*, atualizad*, redefinida, sucesso",
  link: "ligação, hiperligação, botão",
  caution: "desconsider*, não compartilh*, não partilh*, com ninguém",
  account: "conta",
};

const french: Vocabulary = {
  otherCode: `commande, réservation, facture, suivi, colis, réduction, référence, dossier, erreur, code source, réunion,
    téléphone, tél, digicode, parrainage, cedex`,
  signIn: "connexion, connecter, connectez*",
  verify: "vérifi*, authentifi*, sécurité, deux facteurs, deux étapes, identité, valider",
  confirm: "accès, accéder",
  oneTime: "usage unique, temporaire, provisoire, magique",
  password: "mot de passe",
  reset: "réinitialis*, récupér*, oubli*, déverrouill*, débloqu*",
  choose: "nouveau, changer, changement, modifier, modification, définir, choisir, créer",
  done: "modifié, changé, mis à jour, réinitialisé, succès",
  link: "lien, bouton",
  caution: "valable, valide, ne partagez, ne le partagez, ne communiquez, ne le communiquez, pas à l'origine",
  account: "compte",
};

const italian: Vocabulary = {
  code: "codice, codici",
  otherCode: "ordine, prenotazione, fattura, spedizione, sconto, cap, codice fiscale, errore, riunione",
  signIn: "accedere, accedi, l'accesso",
  verify: "sicurezza, due fattori, due passaggi, identità, autorizz*",
  confirm: "conferm*, accesso, attiva*",
  oneTime: "monouso, temporane*, provvisori*, magico, usa e getta",
  reset: "reimpost*, ripristin*, dimenticat*, sblocc*",
  choose: "nuova, cambiare, cambia, cambio, modificare, modifica, imposta, impostare",
  done: "modificata, cambiata, aggiornata, reimpostata, successo",
  link: "collegamento, pulsante",
  caution: "scade*, scadrà, valido, non condivid*, con nessuno",
};

const romanian: Vocabulary = {
  code: "cod, codul",
  otherCode: "comand*, reducere, poștal",
  signIn: "conecta*",
  verify: "securitate",
  oneTime: "unică folosință, temporar*",
  password: "parol*",
  choose: "nouă, schimba, schimbare*",
  done: "schimbată, modificată",
  link: "linkul",
  caution: "expiră, valabil*",
};

export const ROMANCE: Vocabulary[] = [spanish, portuguese, french, italian, romanian];
