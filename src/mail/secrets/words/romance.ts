import type { Vocabulary } from "./meaning.ts";

/** Spanish, with the Catalan words that differ. */
const spanish: Vocabulary = {
  code: "código, códigos, codigo, clave, codi",
  signIn: `iniciar sesión, inicio de sesión, inicia sesión, inicie sesión, ingresar, acceder, iniciar sessió,
    ingreso, identificarse, acceso, inici de la sessió, inici de sessió`,
  verify: `verific*, verifiqu*, autentic*, autentific*, autoriz*, valida*, seguridad, seguretat, dos pasos,
    identidad`,
  confirm: "activa*",
  oneTime: "un solo uso, uso único, temporal, provisional, mágico, dinámica",
  password: "contraseña*, clave, contrasenya",
  reset: "restable*, reestable*, restabli*, recuper*, reinici*, restaur*, olvid*, desbloque*",
  choose: "nueva, cambiar, cambio, establecer, crear, canviar, cambie, cambia, modificar",
  done: "cambiad*, cambió, actualizad*, modificad*, restablecid*, éxito, canviat",
  link: "enlace, vínculo, botón, enllaç",
  account: "cuenta, usuario",
  expiry: "caduc*, expira*, vence*, válido, válida",
  minutes: "minutos, minuts",
  caution: "ignor*, no compart*, no lo compart*, con nadie, no solicit*, no has solicitado, no ha solicitado",
  otherTopic: "reserva, seguimiento, descuento, cupón, reunión, localizador, tu pedido, su pedido",
  otherNumber: "factura*, referencia, cliente, teléfono, código fuente, terminada en, pedido",
};

const portuguese: Vocabulary = {
  signIn: "iniciar sessão, início de sessão, entrar, acessar, acesso, logar",
  verify: "segurança, duas etapas, dois fatores, identidade",
  confirm: "acesso, ativa*",
  oneTime: "utilização única, temporári*, provisóri*",
  password: "senha*, palavra-passe, palavra passe, palavra-chave",
  reset: "redefin*, repor, reposição, esquec*, renov*",
  choose: "nova, alterar, alteração, mudar, definir, criar, trocar, altere, troca",
  done: "alterad*, atualizad*, redefinida, sucesso",
  link: "ligação, hiperligação, botão",
  account: "conta, usuário, utilizador",
  caution: "desconsider*, não compartilh*, não partilh*, com ninguém, não solicit*",
  otherTopic: "encomenda, rastreio, rastreamento, desconto, cupom, cupão, reunião, seu pedido",
  otherNumber: "fatura, cep, erro",
};

const french: Vocabulary = {
  signIn: "connexion, connecter, connectez*",
  verify: "vérifi*, authentifi*, sécurité, deux facteurs, deux étapes, identité, valider",
  confirm: "accès, accéder, paiement",
  oneTime: "usage unique, temporaire, provisoire, magique",
  password: "mot de passe",
  reset: "réinitialis*, récupér*, oubli*, déverrouill*, débloqu*, renouvel*",
  choose: "nouveau, changer, changement, modifier, modification, définir, choisir, créer",
  done: "modifié, changé, mis à jour, réinitialisé, succès",
  link: "lien, bouton",
  account: "compte, identifiant, utilisateur",
  expiry: "valable, valide",
  caution: "ne partagez, ne le partagez, ne communiquez, ne le communiquez, pas à l'origine, pas demandé, ne donnez",
  otherTopic: "commande, réservation, suivi, colis, réduction, réunion, digicode, parrainage",
  otherNumber: "facture, référence, dossier, erreur, code source, téléphone, tél, cedex",
};

const italian: Vocabulary = {
  code: "codice, codici",
  signIn: "accedere, accedi, l'accesso, accesso",
  verify: "sicurezza, due fattori, due passaggi, identità, autorizz*",
  confirm: "conferm*, accesso, attiva*",
  oneTime: "monouso, temporane*, provvisori*, magico, usa e getta",
  reset: "reimpost*, ripristin*, dimenticat*, sblocc*",
  choose: "nuova, cambiare, cambia, cambio, modificare, modifica, imposta, impostare",
  done: "modificata, cambiata, aggiornata, reimpostata, successo",
  link: "collegamento, pulsante",
  expiry: "scade*, scadrà, valido",
  minutes: "minuti",
  caution: "non condivid*, con nessuno, non hai richiesto",
  otherTopic: "ordine, prenotazione, spedizione, sconto, riunione",
  otherNumber: "fattura, cap, codice fiscale, errore",
  account: "utente",
};

const romanian: Vocabulary = {
  code: "cod, codul",
  signIn: "conecta*, autentificare*",
  verify: "securitate",
  oneTime: "unică folosință, temporar*",
  password: "parol*",
  choose: "nouă, schimba, schimbare*",
  done: "schimbată, modificată",
  link: "linkul",
  expiry: "expiră, valabil*",
  minutes: "minute",
  otherTopic: "comand*, reducere",
  otherNumber: "poștal",
  account: "cont, contul*, utilizator*",
};

export const ROMANCE: Vocabulary[] = [spanish, portuguese, french, italian, romanian];
