create table if not exists products (
  id bigint primary key,
  name text not null,
  stock int not null check (stock >= 0)
);

create table if not exists orders (
  id bigint generated always as identity primary key,
  product bigint not null references products,
  customer text not null
);

insert into products values (1, 'Kettle', 1000), (2, 'Toaster', 1000) on conflict do nothing;
