version: 1
roles:
  desk:
    rows: {clients: "clients.land IN :lands"}
    exclude: [staff.pay]
  reader: {admin: false}
  admin: {admin: true}
users:
  north: {role: desk, attributes: {lands: [NO, SE]}}
  south: {role: desk, attributes: {lands: IT}}
  guest: {role: reader}
  boss: {role: admin}
