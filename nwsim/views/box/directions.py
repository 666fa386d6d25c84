"""What the box template tells an owner to count, and where to look."""

_ENGLISH = {
    "written": "Wrote {file}. Fill it in with a text editor, then run: nwsim box check {file}",
    "intro": "Your own box of Nachtwacht - Monsterstrijd\n\n"
    "The rulebook leaves a lot out, so nwsim guesses. A line with one # holds such a guess. "
    "Count the real thing, put in what you find and take the # away, also if we guessed right. "
    "A list between [ and ] needs the # taken off all of its lines. "
    "Lines with ## are directions.\n\n"
    "What matters most comes first, and you can stop at any point: what keeps its # stays "
    "assumed. Save the file, and have it looked over with:\n  nwsim box check FILE",
    "cards": "1. THE CARDS (kanskaarten)\n"
    "Sort the whole pile by picture, and count each kind. The four powers, the bandages and the "
    "skulls matter most: a single card more of each power changes the game a lot.",
    "stated": "These are no guesses: the rulebook gives them. Enter one only if yours differs.",
    "dice": "2. THE POWER DICE (krachtstenen)\n"
    "Keelin's are blue-green, Vladimir's red and Wilko's blue. Give each die a line, and list all "
    "of its faces in any order: a picture that is there twice is listed twice. "
    'The powers are {powers}. An empty face is "blank".',
    "step_die": "3. THE STEP DIE AND THE LIVES\n"
    "List the number on every face of the die that you walk with (stapsteen).",
    "max_lives": "Look at a life counter (levensteller): what is the highest number on it? "
    "A hero starts with {lives}, and bandages cannot take it above this.",
    "tokens": "4. THE TOKENS (krachtkaartjes)\n"
    "These are the small cards that lie beside the monsters. Sort them by picture and count. "
    "By the rulebook's set-up there are {tokens} in all.",
    "board": "5. THE BOARD\n"
    "This takes longest. Our board is made up, names and all, so replace it as a whole: the "
    "places, the roads and the crossroads.\n"
    "The start is the library. The locations are the {locations} spaces where a monster card "
    "goes; name them as you like. A junction is any other space where roads fork, except the "
    "crossroads with a loose tile. If there is none, leave junctions out.",
    "roads": "One line for each road: its two ends, and the number of spaces between them, "
    "counting neither end. A road to a crossroad names the side: with the board upright before "
    'you, n is the top, e the right, s the bottom and w the left. So "nw.e" is the right side of '
    "the crossroad called nw.",
    "crossroads": "Lay the {crossroads} tiles in the board, any way that joins a road, and give "
    "each a name. List the sides at which its road leaves the tile.",
    "positions": "Optional, and only for pictures: roughly where each place lies, as "
    "[to the right, upward], in any unit.",
}

_DUTCH = {
    "written": "{file} is gemaakt. Vul het in met een teksteditor en typ daarna: "
    "nwsim box check {file} --lang nl",
    "intro": "Je eigen doos van Nachtwacht - Monsterstrijd\n\n"
    "In de spelregels staat niet alles, dus nwsim schat de rest. Op een regel met een enkel # "
    "staat zo'n schatting. Tel het na, vul in wat je vindt en haal het # weg, ook als we goed "
    "geschat hadden. Bij een lijst tussen [ en ] haal je het # van al die regels weg. "
    "Regels met ## zijn uitleg.\n\n"
    "Het belangrijkste staat bovenaan en je mag stoppen wanneer je wilt: waar het # blijft staan, "
    "blijft het een schatting. Sla het bestand op en laat het nakijken met:\n"
    "  nwsim box check BESTAND --lang nl",
    "cards": "1. DE KANSKAARTEN\n"
    "Sorteer de hele stapel op afbeelding en tel elke soort. De vier krachten, de verbandkisten "
    "en de doodshoofden wegen het zwaarst: één kaart meer van elke kracht scheelt al veel.",
    "stated": "Dit zijn geen schattingen: ze staan in de spelregels. Vul ze alleen in als jouw "
    "doos afwijkt.",
    "dice": "2. DE KRACHTSTENEN\n"
    "Die van Keelin zijn blauwgroen, die van Vladimir rood en die van Wilko blauw. Elke steen "
    "krijgt een regel met al zijn vlakken, in willekeurige volgorde: wat er twee keer op staat, "
    'schrijf je twee keer. De krachten zijn {powers}. Een leeg vlak is "blanco".',
    "step_die": "3. DE STAPSTEEN EN DE LEVENS\n"
    "Schrijf van elk vlak van de stapsteen het aantal ogen op.",
    "max_lives": "Bekijk een levensteller: wat is het hoogste getal? Een held begint met {lives} "
    "levens en komt met een verbandkist nooit boven dit getal.",
    "tokens": "4. DE KRACHTKAARTJES\n"
    "Dat zijn de kleine kaartjes die naast de monsterkaarten liggen. Sorteer ze op afbeelding en "
    "tel ze. Volgens de spelregels zijn het er samen {tokens}.",
    "board": "5. HET BORD\n"
    "Dit is het meeste werk. Ons bord is verzonnen, de namen ook. Vervang het dus in zijn geheel: "
    "de plaatsen, de wegen en de kruispunten.\n"
    "De start is de bibliotheek. Bij locations komen de {locations} locaties waar een monsterkaart "
    "ligt; de namen kies je zelf. Bij junctions komen de andere vakjes waar de weg zich splitst, "
    "maar niet de magische kruispunten. Zijn die er niet, laat junctions dan weg.",
    "roads": "Elke weg krijgt een regel: de twee uiteinden en het aantal vakjes ertussen, zonder "
    "de uiteinden zelf. Bij een weg naar een kruispunt noem je de zijde: met het bord recht voor "
    "je is n boven, e (of o) rechts, s (of z) onder en w links. "
    '"nw.e" is dus de rechterzijde van het kruispunt dat nw heet.',
    "crossroads": "Leg de {crossroads} kruispunten zo in het bord dat ze op een weg aansluiten en "
    "geef ze elk een naam. Schrijf op welke zijden open zijn: daar loopt een weg.",
    "positions": "Niet verplicht en alleen voor de tekening: waar elke plaats ongeveer ligt, als "
    "[naar rechts, naar boven], in een maat naar keuze.",
}

DIRECTIONS = {"en": _ENGLISH, "nl": _DUTCH}
